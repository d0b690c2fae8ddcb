"""The small forms on a result that run the search again."""

from django import forms

from jobs.models import Job
from jobs.services import Submission
from predictor.errors import InputError
from predictor.options import Options


class RerunForm(forms.Form):
    permutations = forms.CharField(required=False)
    inner = forms.CharField(required=False)
    outer = forms.CharField(required=False)
    email = forms.EmailField(required=False, max_length=254)

    def submission(self, original: Job) -> Submission:
        """The original's options with the few changes asked for. Raises `InputError`."""
        if not self.is_valid():
            raise InputError(" ".join(str(error) for errors in self.errors.values() for error in errors))
        changes = {name: value for name, value in self.cleaned_data.items() if value and name != "email"}
        checked = Options.parse(changes)
        options = original.options | {name: getattr(checked, name) for name in changes}
        return Submission(options, email=self.cleaned_data["email"])
