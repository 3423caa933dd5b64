from dataclasses import dataclass, field

from bookstore.core.errors import Refusal
from bookstore.core.tables.options import TableOptions


@dataclass(frozen=True, kw_only=True)
class ImportOptions(TableOptions):
    whole_stock: bool = False  # Editions that the file leaves out are out of stock.
    scale: float | None = None  # The best rating possible, if it is not 5.
    loans: bool = False  # Rows without a rating are loans, not purchases.
    catch_all: list[str] = field(default_factory=list)  # Accounts that stand for many customers.

    def __post_init__(self) -> None:
        if self.scale is not None and not 1 <= self.scale <= 1000:
            raise Refusal("The scale is the best rating possible, from 1 to 1,000.")
