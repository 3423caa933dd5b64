"""The command line of an importer."""

from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from bookstore.core.commands import ShopCommand
from bookstore.core.errors import Refusal
from bookstore.core.importing.importer import Importer
from bookstore.core.importing.options import ImportOptions
from bookstore.core.importing.report import Report
from bookstore.core.importing.run import ImportRun
from bookstore.core.tables.writing import write_csv
from bookstore.core.text import counted

REFUSALS_PRINTED = 20


class ImportCommand(ShopCommand):
    importer: Importer

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        formats = "".join(f"; {each.name}" for each in self.importer.formats)
        add("file", type=Path, help=f"a CSV, TSV or XLSX file{formats}")
        add("--dry-run", action="store_true", help="report what would happen, and change nothing")
        add("--refused", type=Path, metavar="FILE", help="write the refused rows to this CSV file")
        add("--partial", action="store_true", help="import the good rows even if most are refused")
        add(
            "--column",
            action="append",
            default=[],
            metavar="HEADING=FIELD",
            help="say what a column holds, or leave FIELD out to ignore it. The fields are: "
            + ", ".join(field.name for field in self.importer.fields),
        )
        add("--date-order", choices=["dmy", "mdy", "ymd"], help="how to read 01/02/2024")
        add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark in 1,234")
        add("--sheet", help="the sheet of a workbook")
        add("--encoding", help="the file's encoding, such as cp1250, if accents come out wrong")

    def handle(self, *args: Any, **given: Any) -> None:
        if any("=" not in pair for pair in given["column"]):
            raise Refusal('Give a column as HEADING=FIELD, as in --column "Retail=price".')
        if given["refused"] and given["refused"].resolve() == given["file"].resolve():
            raise Refusal("The refused rows need a file of their own.")
        given["mapping"] = dict(pair.rsplit("=", 1) for pair in given["column"])
        names = [field.name for field in fields(ImportOptions)]
        options = ImportOptions(
            **{name: given[name] for name in names if given.get(name) is not None}
        )
        with self.progress_bar() as progress:
            run = ImportRun(dry_run=given["dry_run"], progress=progress)
            report = self.importer.import_file(given["file"], options, run)
        if given["dry_run"]:
            self.stdout.write("This was a dry run. Nothing has changed; an import would give:")
        self.stdout.write(describe(report))
        if given["refused"]:
            write_csv(given["refused"], *report.problem_table(), for_excel=True)
        elif len(report.refusals) > REFUSALS_PRINTED:
            self.stdout.write("To get them all as a file, add --refused FILE.")


def describe(report: Report) -> str:
    result = report.as_json()
    lines = [*result["summary"], *result["notes"]]
    if result["refused"]:
        lines.append(f"Refused {counted(result['refused'], 'row')}:")
        shown = result["refusals"][:REFUSALS_PRINTED]
        lines += [f"  {report.at(refusal['line'], refusal['cause'])}" for refusal in shown]
    return "\n".join(lines)
