"""The fixed terms whose pairs give an engine's mu1 and mu2.

Each list has pairs that belong together, for a high PMI, and pairs that do not, for a high NGD.
"""

#: Where every pair costs a request. These names are spelled alike in many languages.
FEW_PROBES = ("mozart", "beethoven", "jupiter", "saturn", "london", "internet")

_EVERYDAY_WORDS = """
violin cello  volcano lava  thunder lightning  salt pepper  bride groom  knife fork  king queen
cat dog  bread butter  doctor nurse  husband wife  tennis racket  coffee tea  beach sand  rain umbrella
train station  birthday cake  laugh cry  buy sell  black white  day night  man woman  love hate
time people water house government music school money
"""
#: Where all the pairs fit in one request. Everyday words, so that a small corpus has some of them.
MANY_PROBES = (*FEW_PROBES, *_EVERYDAY_WORDS.split())
