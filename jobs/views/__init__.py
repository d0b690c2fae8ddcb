"""The pages. A GET never changes a job, since mail scanners and browsers open links by themselves."""
