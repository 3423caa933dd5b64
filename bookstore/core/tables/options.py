from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """What a person can say about a file. Blank means "work it out". All of it is plain JSON."""

    mapping: dict[str, str] = field(default_factory=dict)  # Heading to field, or to "" to ignore.
    sheet: str = ""
    encoding: str = ""
    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal: str = ""  # "." or ","
