from django.urls import include, path

from jobs.views import actions, job, start

job_patterns = [
    path("", job.page, name="job"),
    path("progress", job.progress),
    path("pca.svg", job.pca),
    path("files/<path:name>", job.download),
    path("revise", actions.revise),
    path("cancel", actions.cancel),
    path("delete", actions.delete),
    path("rerun", actions.rerun),
    path("predictors", actions.save_candidate),
    path("annotate", actions.annotate),
    path("predict-example", actions.predict_example),
]

urlpatterns = [
    path("", start.train, name="train"),
    path("example", start.example, name="example"),
    path("predict/", start.predict, name="predict"),
    path("jobs/", start.job_list, name="jobs"),
    path("jobs/<str:id>/", include(job_patterns)),
    path("healthz", start.health),
]
