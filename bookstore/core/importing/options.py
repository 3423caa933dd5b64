from dataclasses import dataclass, field

from bookstore.core.errors import Refusal
from bookstore.core.tables.table import TableOptions


@dataclass(frozen=True, kw_only=True)
class ImportOptions(TableOptions):
    partial: bool = False  # Import the good rows even if most are refused.
    whole_stock: bool = False  # Editions that the file leaves out are out of stock.
    only_known: bool = False  # Fill in the books that the shop has, and add none.
    scale: float | None = None  # The best rating possible, if it is not 5.
    loans: bool = False  # Rows without a rating are loans, not purchases.
    catch_all: list[str] = field(default_factory=list)  # Accounts that stand for many customers.
    # Whether lines with no date or receipt, like another file's, are "new" or "recorded" sales.
    undated: str = ""

    def __post_init__(self) -> None:
        if self.only_known and self.whole_stock:
            raise Refusal("A file that only fills in your books cannot also be your whole stock.")
        if self.scale is not None and not 1 <= self.scale <= 1000:
            raise Refusal("The scale is the best rating possible, from 1 to 1,000.")
