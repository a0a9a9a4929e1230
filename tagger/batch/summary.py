"""What a run has done."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Summary:
    annotated: int = 0
    unchanged: int = 0
    #: Files and rows. Warnings do not count.
    failed: int = 0
    #: Of the annotated items.
    unlabelled: int = 0
    #: Of the annotated items, photos with no caption or keyword.
    uncaptioned: int = 0
    moved: int = 0
    rows_gone: int = 0
    #: How many annotated items got each label, by vocabulary and label.
    labels: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: The stale labels in the whole database, by vocabulary.
    stale: dict[str, int] = field(default_factory=dict)

    def add(self, other: "Summary") -> None:
        """Take in what a worker counted."""
        self.annotated += other.annotated
        self.unlabelled += other.unlabelled
        self.uncaptioned += other.uncaptioned
        self.labels.update(other.labels)
