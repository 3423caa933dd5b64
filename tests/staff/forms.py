"""Filling in the admin's forms as a browser would."""

from io import BytesIO

from django import forms
from openpyxl import Workbook


def filled(response):
    """What the form on the page would send, untouched."""
    context = response.context
    shown = [context["adminform"].form]
    for inline in context["inline_admin_formsets"]:
        shown += [inline.formset.management_form, *inline.formset.forms]
    opened = {"_opened": context["opened"]} if "opened" in context else {}
    return opened | {
        field.html_name: field.value()
        for form in shown
        for field in form
        if field.value() is not None
        and field.value() is not False
        and not isinstance(field.field, forms.FileField)
    }


def submit(client, url, changes=(), **more):
    return client.post(url, filled(client.get(url)) | dict(changes) | more | {"_save": "Save"})


def saved(client, url, changes=(), **more):
    response = submit(client, url, changes, **more)
    assert response.status_code == 302, response.context["errors"]


def act(client, url, action, rows, **more):
    ticked = [row.pk for row in rows]
    return client.post(url, {"action": action, "_selected_action": ticked, **more})


def workbook(**sheets):
    book, file = Workbook(write_only=True), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
