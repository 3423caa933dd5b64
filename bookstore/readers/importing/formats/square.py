"""Square's detailed report of item sales. A refund is a negative row of its own."""

from functools import cache
from zoneinfo import available_timezones

from bookstore.core.importing.formats import Remarks, Rows
from bookstore.core.tables.columns import field
from bookstore.core.tables.table import Table
from bookstore.readers.importing.formats import Export, headed

FIELDS = [
    *headed(
        receipt="transaction id",
        user_id="customer id",
        date="",
        time="",
        kind="event type",
        sku="",
        isbn="gtin",
        title="item",
        quantity="qty",
    ),
    field("line_total", "Paid for the line", "net sales, gross sales"),
    field("time_zone", "Time zone"),
]
# Square's other names for a zone are those of a city in it.
_ZONES = {
    "Eastern Time (US & Canada)": "America/New_York",
    "Central Time (US & Canada)": "America/Chicago",
    "Mountain Time (US & Canada)": "America/Denver",
    "Pacific Time (US & Canada)": "America/Los_Angeles",
    "Atlantic Time (Canada)": "America/Halifax",
    "Indiana (East)": "America/Indiana/Indianapolis",
    "Edinburgh": "Europe/London",
}


@cache
def _zone(name: str) -> str:
    ending = f"/{name.replace(' ', '_')}"
    named = (zone for zone in sorted(available_timezones()) if f"/{zone}".endswith(ending))
    return _ZONES.get(name) or next(named, "")


def _rows(table: Table, remarks: Remarks) -> Rows:
    unknown = set()
    for line, row in table.records():
        if not (zone := row["time_zone"] and _zone(row["time_zone"][:60])):
            unknown.add(row["time_zone"][:60])
        status = "voided" if row["title"].endswith("(Voided)") else ""
        yield line, {**row, "time_zone": zone, "status": status}
    if unknown := unknown - {""}:
        remarks.notes.append(f"Times in “{min(unknown)}” were read in the shop's own time zone.")


SQUARE_SALES = Export("Square sales", FIELDS, ["Price Point Name", "Transaction ID"], _rows)
