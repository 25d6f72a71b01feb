from django.db import models


class Announcement(models.Model):
    text = models.CharField(max_length=500, help_text="Plain text, shown at the top of every page.")
    shown = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.text
