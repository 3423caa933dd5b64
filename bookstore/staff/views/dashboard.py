from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bookstore.core.errors import Refusal
from bookstore.core.jobs import enqueue, jobs_of
from bookstore.core.models import Heartbeat, Job
from bookstore.staff import permissions
from bookstore.staff.dashboard import shelf_use, strategies
from bookstore.staff.dashboard.experiments import finding_of
from bookstore.staff.dashboard.troubles import troubles
from bookstore.staff.screens import answer_poll, is_poll, progress_context, render_screen
from recommendations.building import HELD, rebuild_model, request_rebuild
from recommendations.evaluation import evaluate_shop
from recommendations.models import Experiment, LiveModel
from recommendations.publishing import release_hold, return_to_previous

RECENT_BUILDS = 6


def dashboard(request: HttpRequest) -> HttpResponse:
    permissions.require(request, permissions.VIEW_DASHBOARD)
    if request.method == "POST":
        _obey(request)
        return redirect(request.get_full_path())
    builds, evaluations = jobs_of(rebuild_model), jobs_of(evaluate_shop)
    under_way = (builds | evaluations).filter(state__in=Job.UNFINISHED).last()
    if is_poll(request):
        return answer_poll(request, under_way)

    live = LiveModel.load()
    weeks = shelf_use.weeks_asked(request.GET.get("weeks", ""))
    use = shelf_use.ShelfUse(weeks)
    chosen = next((row for row in use.rows if row.shelf == request.GET.get("shelf")), None)
    experiment = Experiment.objects.first()
    evaluation = evaluations.filter(state=Job.State.DONE).first()
    return render_screen(
        request,
        "staff/dashboard/page.html",
        title="Dashboard",
        live=live,
        troubles=troubles(live),
        worker_is_alive=Heartbeat.any_recent(),
        heartbeat=Heartbeat.objects.order_by("seen_at").last(),
        builds=[(build, _seconds(build)) for build in builds[:RECENT_BUILDS]],
        weeks=weeks,
        periods=shelf_use.PERIODS,
        use=use,
        chosen=chosen,
        charts=use.charts(chosen),
        finding=experiment and finding_of(experiment),
        last_evaluation=evaluations.first(),
        evaluation=evaluation,
        scores=strategies.scores(evaluation.result) if evaluation else [],
        may_change=request.user.has_perms(permissions.CHANGE_MODEL),
        may_view_as_reader=request.user.has_perms(permissions.VIEW_AS_READER),
        **progress_context(under_way),
    )


def _obey(request: HttpRequest) -> None:
    permissions.require(request, permissions.CHANGE_MODEL)
    orders: dict[str, Callable[[], object]] = {
        "rebuild": lambda: _rebuild(owner_id=request.user.pk),
        "evaluate": lambda: enqueue(evaluate_shop, key="evaluate", owner_id=request.user.pk),
        "return": return_to_previous,
        "release": release_hold,
    }
    try:
        if order := orders.get(request.POST.get("order", "")):
            order()
    except Refusal as refusal:
        messages.error(request, str(refusal))


def _rebuild(*, owner_id: int | None) -> None:
    if LiveModel.load().held:
        raise Refusal(HELD)
    request_rebuild(owner_id=owner_id)


def _seconds(job: Job) -> float | None:
    if job.started_at and job.finished_at:
        return (job.finished_at - job.started_at).total_seconds()
    return None
