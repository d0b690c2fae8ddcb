from django.urls import include, path

from jobs.api import api

urlpatterns = [path("api/v1/", api.urls), path("", include("jobs.urls"))]

handler400 = "jobs.views.errors.bad_request"
handler404 = "jobs.views.errors.not_found"
handler500 = "jobs.views.errors.server_error"
