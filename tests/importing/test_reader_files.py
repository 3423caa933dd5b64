import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from bookstore.readers.models import Reader
from tests.factories import make_reader
from tests.importing.orders import SHOPIFY, stock

THIS_YEAR = timezone.localdate().year


def profiles():
    return {r.external_id: (r.birth_year, r.region) for r in Reader.objects.all()}


def test_years_dates_ages_and_regions_are_read(run):
    make_reader(external_id="a", region="Kent")
    rows = ["a,1980,,", "b,03/04/1975,,North  Devon", "c,,30,", "d,15/11/68,,NULL", "CASH,,40,"]
    content = "\n".join(["Member No,Date of Birth,Age,County", *rows])
    preview = run("import_readers", content, "--dry-run")
    assert profiles() == {"a": (None, "Kent")}
    assert run("import_readers", content) in preview
    assert "Readers: 3 added, 1 changed, 0 unchanged." in preview
    assert profiles() == {
        "a": (1980, "Kent"),
        "b": (1975, "North Devon"),
        "c": (THIS_YEAR - 30, ""),
        "d": (1968, ""),
    }
    assert "0 added, 0 changed, 4 unchanged" in run("import_readers", content)


def test_an_optional_value_never_costs_a_reader(run):
    output = run("import_readers", f"user_id,age,region\na,244,Kent\nb,20,{'x' * 101}\n,20,Kent")
    assert profiles() == {"a": (None, "Kent"), "b": (THIS_YEAR - 20, "")}
    assert "Line 2: Column “age”" in output
    assert "Line 4: Column “user_id”" in output


def test_last_years_ages_change_nothing_but_a_year_of_birth_does(run):
    make_reader(external_id="a", birth_year=THIS_YEAR - 31)
    run("import_readers", "user_id,age\na,30")
    assert profiles()["a"][0] == THIS_YEAR - 31
    run("import_readers", f"user_id,birth_year\na,{THIS_YEAR - 30}")
    assert profiles()["a"][0] == THIS_YEAR - 30


def test_what_a_reader_said_in_their_account_stands(run):
    Reader.objects.create(external_id="a", region="Kent", user=User.objects.create(username="a"))
    assert "Kept the profile" in run("import_readers", "user_id,birth_year,region\na,1980,Devon")
    assert profiles() == {"a": (1980, "Kent")}


def test_rows_that_disagree_are_reported(run):
    output = run("import_readers", "user_id,birth_year,region\na,1980,Kent\na,,Devon")
    assert "Line 3: Rows disagree" in output
    assert profiles() == {"a": (1980, "Devon")}


def test_a_web_shops_customers_are_the_readers_of_its_orders(run):
    stock()
    run("import_ratings", SHOPIFY)
    run("import_readers", "Customer ID,Email,Province\n70,mia@post.example,Ontario")
    assert (Reader.objects.get().region, Reader.objects.get().sales.count()) == ("Ontario", 3)


def test_a_file_with_nothing_to_say_of_readers_is_refused(run):
    with pytest.raises(CommandError, match="birth_year, age or region"):
        run("import_readers", "user_id,colour\na,red")
