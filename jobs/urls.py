from django.urls import include, path

from jobs.views import actions, follow_ups, job, job_list, start

job_patterns = [
    path("", job.page, name="job"),
    path("progress", job.progress),
    path("pca.svg", job.pca),
    path("files/<path:name>", job.download),
    path("revise", actions.revise),
    path("cancel", actions.cancel),
    path("delete", actions.delete),
    path("rerun", actions.rerun),
    path("predict-example", actions.predict_example),
    path("predictors", follow_ups.save_candidate),
    path("annotate", follow_ups.annotate),
    path("follow-ups/<int:number>", follow_ups.progress),
]

urlpatterns = [
    path("", start.train, name="train"),
    path("example", start.example, name="example"),
    path("predict/", start.predict, name="predict"),
    path("jobs/", job_list.page, name="jobs"),
    path("jobs/keep", job_list.keep, name="keep-jobs"),
    path("jobs/forget", job_list.forget, name="forget-jobs"),
    path("jobs/<str:id>/", include(job_patterns)),
    path("healthz", start.health),
]
