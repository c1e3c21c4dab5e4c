"""`.onboardme/state.json`: where the player is."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from waypost.store.format import Format
from waypost.store.model import AnyCase, Model, Time, added
from waypost.workflows.logbook import Logbook

FOLDER = ".onboardme"
PATH = f"{FOLDER}/state.json"

Chapter = Literal["investigation", "hands-on", "deep-dive", "hunt", "boss"]
Mood = Literal["dismissive", "annoyed", "worried", "desperate", "peaceful"]
Tier = Literal["incorrect", "partial", "correct", "deep"]
Tone = Literal["friendly", "balanced", "spicy", "full-monster"]
Style = Literal["methodical", "aggressive", "balanced", "struggling"]

CHAPTERS: tuple[Chapter, ...] = get_args(Chapter)
MOODS: tuple[Mood, ...] = get_args(Mood)
TONES: tuple[Tone, ...] = get_args(Tone)
HINTS = ("direction", "area", "file", "line", "answer")
STARTING_LIVES, FULL_RESPECT = 5, 100


class Camel(Model):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class Repo(Camel):
    id: str = ""
    path: str = ""
    name: str = ""


class Player(Camel):
    name: str = ""
    total_commits: int
    current_lives: int
    started_at: Time | Literal[""] = ""


class Result(Camel):
    question: str
    answer: str
    chapter: Annotated[str, AnyCase] = ""
    tier: Annotated[Tier, AnyCase]
    commits: int = 0
    timestamp: Time | Literal[""] = ""
    id: str | None = added()
    topic: str | None = added()
    hints: int = added(int)
    response_time: float | None = added()
    # The prompt that the response time was measured at, so that one prompt times one answer.
    prompted_at: Time | None = added()

    @property
    def revealed(self) -> bool:
        return self.hints >= len(HINTS)


class OpenQuestion(Camel):
    question: str
    asked_at: Time
    topic: str | None = added()
    hints: Annotated[int, Field(ge=0, le=len(HINTS))] = 0


class Progress(Camel):
    current_chapter: Annotated[Chapter, AnyCase]
    current_game: str = ""
    chapters_completed: list[Annotated[str, AnyCase]] = Field(default_factory=list)
    question_history: list[Result]
    open_question: OpenQuestion | None = added()
    chapters_overridden: list[str] = added(list)
    source_before_boss: str | None = added()


class Exchange(Camel):
    """Saves in the wild hold these where the format says string."""

    description: str


class Monster(Camel):
    current_mood: Annotated[Mood, AnyCase]
    respect_level: int
    memorable_exchanges: list[str | Exchange] = Field(default_factory=list)
    last_mockery: str = ""


class Session(Camel):
    conversation_summary: str = ""
    last_emotional_beat: str = ""
    pending_callbacks: list[str] = Field(default_factory=list)


class Behavior(Camel):
    hint_usage_count: int = 0
    average_response_time: int | float = 0
    accuracy_by_topic: dict[str, float] = Field(default_factory=dict)
    player_style: Annotated[Style, AnyCase] = "balanced"


class Context(Camel):
    prepared: bool = False
    prepared_at: Time | Literal[""] = ""
    context_files: list[str] = Field(default_factory=list)


class Preferences(Camel):
    monster_tone: Annotated[Tone, AnyCase] = "balanced"


class Game(Camel, Logbook):
    schema_version: int = 1
    repo: Repo = Field(default_factory=Repo)
    player: Player
    progress: Progress
    monster: Monster
    session: Session = Field(default_factory=Session)
    behavior: Behavior = Field(default_factory=Behavior)
    context: Context = Field(default_factory=Context)
    preferences: Preferences = Field(default_factory=Preferences)

    @property
    def won(self) -> bool:
        return CHAPTERS[-1] in self.progress.chapters_completed


def new_game() -> Game:
    """The score has no defaults in the schema, so that a file which lost it can't pass for a new game."""
    return Game(
        player=Player(total_commits=0, current_lives=STARTING_LIVES),
        progress=Progress(current_chapter=CHAPTERS[0], question_history=[]),
        monster=Monster(current_mood=MOODS[0], respect_level=0),
    )


def _breaches(game: Game) -> Iterator[tuple[str, str]]:
    if game.player.total_commits < 0:
        yield "player.totalCommits", "is negative"
    if game.player.current_lives < 0:
        yield "player.currentLives", "is negative"
    if not 0 <= game.monster.respect_level <= FULL_RESPECT:
        yield "monster.respectLevel", f"is {game.monster.respect_level}; expected 0 to {FULL_RESPECT}"
    before = CHAPTERS if game.won else CHAPTERS[: CHAPTERS.index(game.progress.current_chapter)]
    if game.progress.chapters_completed != list(before):
        yield "progress.chaptersCompleted", f"should be {', '.join(before) or 'empty'} at this point"
    if (game.monster.current_mood == "peaceful") != game.won:
        yield "monster.currentMood", "should be peaceful after victory, and only then"


STATE = Format(
    "game", PATH, Game, version_key="schemaVersion", rules=_breaches, backup=f"{FOLDER}/state.backup.json"
)
