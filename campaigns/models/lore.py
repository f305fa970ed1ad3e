from django.db import models
from django.urls import reverse

from campaigns.models.campaign import Campaign

LONGEST_TITLE, LONGEST_PAGE, MOST_PAGES = 80, 20_000, 40


class LorePage(models.Model):
    """A page that an arbitrator wrote, such as the setting or the club's house rules."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages")
    slug = models.SlugField(db_index=False, help_text="It outlasts a new title, as links do.")
    title = models.CharField(max_length=LONGEST_TITLE)
    text = models.TextField(max_length=LONGEST_PAGE, help_text="Markdown.")
    html = models.TextField(blank=True)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint("campaign", "slug", name="page_slug_once")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("lore-page", args=[self.campaign_id, self.slug])
