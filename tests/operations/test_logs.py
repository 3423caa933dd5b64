import logging

import pytest
from django.db import IntegrityError, OperationalError
from django.test import Client
from rest_framework.request import Request

from bookstore.api.protocol.problems import handle_exception
from bookstore.core.logs import DiscreetFormatter

pytestmark = pytest.mark.django_db


@pytest.fixture
def log(caplog):
    return lambda: "\n".join(map(DiscreetFormatter().format, caplog.records))


def test_a_password_reset_key_is_not_logged(log):
    Client(enforce_csrf_checks=True).post("/accounts/password/reset/key/1-the-secret/")
    assert "password/reset/key" in log()
    assert "the-secret" not in log()


def test_an_outage_is_one_line_that_names_no_customer(log, rf):
    request = Request(rf.get("/api/v1/readers/zoë-1234/ratings/"))
    handle_exception(OperationalError("connection refused\n\tIs it running?"), {"request": request})
    [line] = log().splitlines()
    assert "/api/v1/readers/" in line
    assert "connection refused" in line
    assert "1234" not in line


def test_a_fault_keeps_its_traceback_but_not_the_row_that_the_database_quotes(log):
    try:
        raise IntegrityError("duplicate key\nDETAIL:  Key (email)=(ada@example.org) exists.")
    except IntegrityError:
        logging.getLogger("bookstore").exception("Job 1 failed")
    assert "Traceback" in log()
    assert "duplicate key" in log()
    assert "(ada@" not in log().rpartition("IntegrityError: ")[2]
