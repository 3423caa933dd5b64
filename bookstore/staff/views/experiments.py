"""Starting and ending experiments, and what each found."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookstore.core.errors import Refusal
from bookstore.staff import permissions
from bookstore.staff.dashboard.experiments import STRATEGY_NAMES, finding_of
from bookstore.staff.screens import render_screen
from recommendations.experiments.running import end_experiment, start_experiment
from recommendations.models import Experiment


class ExperimentForm(forms.Form):
    first = forms.ChoiceField(label="Half the readers get", choices=STRATEGY_NAMES)
    second = forms.ChoiceField(
        label="The other half get", choices=STRATEGY_NAMES, initial="popular"
    )
    measure = forms.ChoiceField(
        label="Compare",
        choices=Experiment.Measure.choices,
        help_text="Revenue needs prices in your sales, and takes longer to tell.",
    )

    def clean(self) -> dict[str, Any]:
        if not self.errors and self.cleaned_data["first"] == self.cleaned_data["second"]:
            self.add_error("second", "Choose two different strategies.")
        return self.cleaned_data


def experiments(request: HttpRequest) -> HttpResponse:
    permissions.require(request, permissions.VIEW_DASHBOARD)
    form = ExperimentForm()
    if request.method == "POST":
        permissions.require(request, permissions.CHANGE_MODEL)
        if "end" in request.POST:
            # By its number, so that a stale page cannot end a later one.
            for running in Experiment.objects.filter(ended_at=None):
                if str(running.pk) == request.POST["end"]:
                    end_experiment(experiment_id=running.pk)
            return redirect(request.path)
        if (form := ExperimentForm(request.POST)).is_valid():
            try:
                start_experiment(**form.cleaned_data)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            return redirect(request.path)
    findings = [finding_of(experiment) for experiment in Experiment.objects.all()]
    return render_screen(
        request,
        "staff/experiments.html",
        title="Experiments",
        form=form,
        findings=findings,
        is_running=any(finding.experiment.ended_at is None for finding in findings),
        may_change=request.user.has_perms(permissions.CHANGE_MODEL),
    )
