"""Puts away the menus and tabs that one kind of work does not need."""

from virgule.ui.command import Command, Menus, plain_title, under
from virgule.ui.context import Context, WindowFeature
from virgule.ui.settings import TOOL_SETS, Settings
from virgule.ui.workspace.workspace import Workspace


class ToolSets(WindowFeature):
    """Follows the chosen tool set. Every command keeps its key and its place in the palette."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        context.window.addActions(list(context.commands.values()))  # Hidden menus take no keys.
        context.opened.connect(self._opened)
        context.restyled.connect(self._arrange)
        self._arrange()

    def _opened(self, workspace: Workspace) -> None:
        tabs = workspace.tabs
        if (
            self.context.settings.tool_set == "captions"
            and workspace.session.transcript.is_captioned
        ):
            titles = [tabs.tabText(number) for number in range(tabs.count())]
            tabs.setCurrentIndex(titles.index("Captions"))
        self._arrange()
        tabs.currentChanged.connect(lambda number: tabs.setTabVisible(number, True))

    def _arrange(self) -> None:
        context = self.context
        chosen = TOOL_SETS.get(context.settings.tool_set, TOOL_SETS["all"])
        for menu in context.window.menuBar().actions():
            menu.setVisible(plain_title(menu.text()) not in chosen.hidden_menus)
        if tabs := context.workspace and context.workspace.tabs:
            for number in range(tabs.count()):
                tabs.setTabVisible(number, tabs.tabText(number) not in chosen.hidden_tabs)


def _choice(name: str) -> Command[Context]:
    def choose(context: Context) -> None:
        context.prefer(Settings, "tool_set", name)

    def is_chosen(context: Context) -> bool:
        return context.settings.tool_set == name

    title = f"&{TOOL_SETS[name].title}"
    return Command(f"tools_for_{name}", title, on=Context, run=choose, ticked=is_chosen)


MENUS: Menus = {"&View": [*under("Show Too&ls For", *map(_choice, TOOL_SETS))]}
