"""Importing a file of readers: their years of birth and their regions."""

import re
from collections.abc import Callable
from typing import Any

from django.utils import timezone

from bookstore.core.batches import batched
from bookstore.core.bulk import insert_values, rows_among, update_values
from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import RESULTS, Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.models import Revision
from bookstore.core.tables import limits
from bookstore.core.tables.cells import is_total
from bookstore.core.tables.columns import field
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Record, Table
from bookstore.core.text import counted
from bookstore.readers.bulk.accounts import is_catch_all, is_placeholder
from bookstore.readers.importing.customers import Customers, conceal
from bookstore.readers.importing.fields import EMAIL, USER_ID
from bookstore.readers.models import Reader
from bookstore.readers.profiles import birth_years

READER_FIELDS = [
    USER_ID._replace(aliases=[*USER_ID.aliases, "cardnumber", "id"]),
    EMAIL,
    field(
        "birth_year",
        "Year or date of birth",
        "year of birth, yob, born, date of birth, birth date, birthday, dob, geburtsjahr",
    ),
    field("age", "Age", "alter"),
    field(
        "region",
        "Region",
        "county, state, province, area, district, location, city, town, branch, branchcode",
    ),
]
READERS_IN_A_BATCH = 5000
_VALUES = ["birth_year", "region"]
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")


class _ProfileReader:
    def __init__(self, report: Report) -> None:
        self._report, self._table = report, report.table
        self.customers = Customers(report.table)
        self._dates = Dates(report.table, "birth_year")
        self._numbers = Numbers(report.table, "age", "birth_year")
        self._years, self._this_year = birth_years(), timezone.localdate().year

    def read(self, line: int, row: Record) -> tuple[Any, ...] | None:
        """The line, the id, the address's id, the year, whether an age gave it, and the region."""
        try:
            name, by_email = (
                self.customers.by_id(row["user_id"]),
                self.customers.by_email(row["email"]),
            )
            if not (name or by_email):
                raise Refusal("The reader's id is blank.")
        except Refusal as cause:
            if not any(map(is_total, row.values())):
                column = "user_id" if "user_id" in self._table.columns else "email"
                self._report.refusals[line] = self._table.blame(column, cause)
            return None
        if is_catch_all(name or by_email) or is_total(name):
            self._report.remarks.skip("not one person", name)
            return None
        year = self._optional(line, row, "birth_year", self._year)
        by_age = None if year else self._optional(line, row, "age", self._year_at_age)
        region = self._optional(line, row, "region", _region)
        return line, name or by_email, by_email, year or by_age, bool(by_age), region

    def _optional(self, line: int, row: Record, name: str, read: Callable[[str], Any]) -> Any:
        try:
            return None if row[name] == "0" or is_placeholder(row[name]) else read(row[name])
        except Refusal as cause:
            warning = f"{self._table.blame(name, cause)} The row was imported without it."
            self._report.remarks.warn(line, self.customers.emails.hide(warning))
            return None

    def _year(self, text: str) -> int:
        # Whether a full date has its day or its month first does not matter here.
        found = _YEAR.search(re.sub(r"^([12])[,. ](\d{3})$", r"\1\2", text))
        if (year := int(found[0]) if found else self._dates.read(text).year) not in self._years:
            raise Refusal(f"A year of birth is from {self._years[0]} to {self._years[-1]}.")
        return year

    def _year_at_age(self, text: str) -> int:
        if (year := self._this_year - int(self._numbers.read(text, "age"))) not in self._years:
            raise Refusal(f"An age is from 0 to {len(self._years) - 1}.")
        return year


def _region(text: str) -> str:
    if len(text := " ".join(text.split())) > 100 or "@" in text:
        raise Refusal("A region is a place's name of up to 100 characters.")
    return text


def _load(table: Table, options: ImportOptions, run: ImportRun) -> Report:
    report = Report(table)
    reader = _ProfileReader(report)
    rows = []
    for line, record in table.records():
        if line % 5000 == 0:
            run.progress("Checking", 0.6 * min(line / table.grid.most_rows, 1))
        if row := reader.read(line, record):
            rows.append(row)
    report.notes += reader.customers.notes()
    report.require_a_good_row(len(rows))
    new, changes = _compare(rows, report) if rows else ([], {})
    counts = report.counts
    counts.update(added=len(new), changed=len(changes))
    counts["unchanged"] = len(rows) - len(new) - len(changes)
    counts.update({f"readers {result}": counts[result] for result in RESULTS})
    report.summary.append(report.tally_line("readers"))
    if not run.dry_run:
        run.progress("Saving", 0.8)
        for added in batched(new, READERS_IN_A_BATCH):
            with run.batch():
                insert_values(Reader, added, ignore_conflicts=True)
                Revision.bump(Revision.Topic.ACTIVITY)
        for changed in batched(changes.items(), READERS_IN_A_BATCH):
            with run.batch():
                update_values(Reader, dict(changed))
                Revision.bump(Revision.Topic.ACTIVITY)
    return report


def _compare(rows: list[Any], report: Report) -> tuple[list[Any], dict[int, Any]]:
    """The readers to add, and the values to change by primary key."""
    import pandas as pd  # Web processes load this module, and never come here.

    names = ["line", "external_id", "by_email", "birth_year", "by_age", "region"]
    given = pd.DataFrame(rows, columns=names).astype({"birth_year": "Int64", "region": "str"})
    columns = ["external_id", "id", "user_id", *_VALUES]
    ids = {*given.external_id, *given.by_email}
    stored = pd.DataFrame(list(rows_among(Reader, columns, "external_id", ids)), columns=columns)
    # A web shop's list of customers has their numbers, which its orders lack.
    by_email = given.by_email.isin(stored.external_id) & ~given.external_id.isin(stored.external_id)
    given["external_id"] = given.external_id.mask(by_email, given.by_email)
    readers = given.groupby("external_id", sort=False)
    for line in given.line[readers[_VALUES].transform("nunique").gt(1).any(axis=1)]:
        report.remarks.warn(line, "Rows disagree about this reader, and the last one stands.")
    wanted = readers.last()  # Of each column, the last value that is not blank.
    old = stored.set_index("external_id").reindex(wanted.index)
    old = old.astype({"birth_year": "Int64", "region": "str"})
    old["region"] = old.region.mask(old.region == "")
    differs = wanted[_VALUES].notna() & wanted[_VALUES].ne(old[_VALUES]).fillna(True)
    # An age fits two years of birth, so the same file a year later changes nothing.
    near = (wanted.birth_year - old.birth_year).abs().le(1).fillna(False)
    differs["birth_year"] &= ~(wanted.by_age & near)
    own = differs & old[_VALUES].notna()
    own[old.user_id.isna()] = False
    if kept := int(own.any(axis=1).sum()):
        report.notes.append(f"Kept the profile of {counted(kept, 'reader')} with an account.")
    values = wanted[_VALUES].astype(object).where(differs & ~own, None).to_dict("records")
    new, changes = [], {}
    for name, pk, row in zip(wanted.index, old.id, values, strict=True):
        news = {column: value for column, value in row.items() if value is not None}
        if pd.isna(pk):
            new.append({"external_id": name, **news})
        elif news:
            changes[int(pk)] = news
    return new, changes


READERS = Importer(
    READER_FIELDS,
    [["email", "user_id"], ["birth_year", "age", "region"]],
    limits.MAX_ROWS,
    _load,
    conceal=conceal,
)
