"""What people wrote about an image: in the file, in its sidecars and in its name."""

from tagger.readers.images.photo import read_image

__all__ = ["read_image"]
