"""What is wrong with the shop's recommendations, in words for its staff."""

from bookstore.core.disk import disk_state
from bookstore.core.jobs import jobs_of
from bookstore.core.models import Heartbeat, Job
from bookstore.letters import sending
from recommendations.building import rebuild_model
from recommendations.models import LiveModel
from recommendations.text.vectors import last_failure


def troubles(live: LiveModel) -> list[str]:
    found = []
    if disk_state() != "ok":
        found.append("The server's disk is full, or nearly. Nothing can be saved once it is.")
    if live.version and live.version.fault:
        found.append(f"The live model cannot be used: {live.version.fault}")
    last_build = jobs_of(rebuild_model).exclude(state__in=Job.UNFINISHED).first()
    if last_build and last_build.state == Job.State.FAILED:
        found.append(f"The last build failed: {last_build.error}")
    if last_build and (fault := last_build.result.get("cluster_fault")):
        found.append(f"The last build had to do without the Dask cluster: {fault}")
    if failure := last_failure():
        found.append(failure.result["fault"])
    if failure := sending.last_failure():
        found.append(f"Letters are not going out. {failure.error}")
    if not Heartbeat.any_recent():
        found.append("No worker is running, so imports wait and the model is not rebuilt.")
    if live.held:
        found.append("An earlier model is being held, so the shop learns nothing new.")
    return found
