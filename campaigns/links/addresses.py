"""The roster tools and their addresses. Only an id is kept, so no other host is ever called."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rules.errors import Invalid

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


@dataclass(frozen=True)
class Tool:
    slug: str
    name: str
    origin: str


MUNDA_MANAGER = Tool("mundamanager", "Munda Manager", "https://www.mundamanager.com")
YAKTRIBE = Tool("yaktribe", "YakTribe", "https://yaktribe.games")
GYRINX = Tool("gyrinx", "Gyrinx", "https://gyrinx.app")


@dataclass(frozen=True)
class Kind:
    tool: Tool
    pasted: str
    """What may follow the host, with the id as its one group."""
    page: str
    data: str = ""
    """Empty where the tool has no export."""
    is_campaign: bool = False


KINDS = (
    Kind(MUNDA_MANAGER, rf"/(?:gang|api/gangs)/({UUID})", "/gang/{}", "/api/gangs/{}/data"),
    Kind(
        MUNDA_MANAGER,
        rf"/(?:api/)?campaigns/({UUID})",
        "/campaigns/{}",
        "/api/campaigns/{}/data",
        is_campaign=True,
    ),
    Kind(
        YAKTRIBE,
        r"/underhive/(?:json/)?gang/((?:[^/?#\s]{0,100}\.)?[0-9]{1,12})(?:\.json)?",
        "/underhive/gang/{}/",
        "/underhive/json/gang/{}.json",
    ),
    Kind(GYRINX, rf"/((?:[a-z0-9]{{1,12}}/)?(?:list|gangs?)/{UUID})", "/{}"),
)


@dataclass(frozen=True)
class Address:
    kind: Kind
    name: str
    """As its page has it. YakTribe's puts the gang's name before the id."""

    @property
    def tool(self) -> Tool:
        return self.kind.tool

    @property
    def id(self) -> str:
        return re.split("[./]", self.name)[-1]

    @property
    def source_id(self) -> str:
        """As the readers of the tool's files give it."""
        return f"{self.tool.slug}:{self.id}"

    def __str__(self) -> str:
        return self.tool.origin + self.kind.page.format(self.name)


def find(text: str) -> Address | None:
    for kind in KINDS:
        host = re.escape(kind.tool.origin.removeprefix("https://").removeprefix("www."))
        whole = rf"(?:https?://)?(?:www\.)?{host}{kind.pasted}(?:[/?#]\S*)?"
        if found := re.fullmatch(whole, text[:1000].strip().strip("<>").lower()):
            return Address(kind, re.sub(r"[^a-z0-9%_./-]", "", found[1]).lstrip("."))
    return None


def parse(text: str) -> Address:
    if address := find(text):
        return address
    raise Invalid(
        _(
            "That is not the address of a gang in Munda Manager, YakTribe or Gyrinx. Open the "
            "gang's own page there, and copy the whole address from your browser."
        ),
        "url",
    )


def of_source(source_id: str) -> Address | None:
    """The page of a gang that a Munda Manager campaign lists."""
    return find(f"{MUNDA_MANAGER.origin}/gang/{source_id.removeprefix(f'{MUNDA_MANAGER.slug}:')}")
