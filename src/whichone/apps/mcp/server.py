"""Offering the tools over stdin and stdout."""

import inspect
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial, wraps
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations

from whichone.apps.mcp.folders import Folders
from whichone.apps.mcp.tools import Tools
from whichone.apps.serving.errors import UnknownSceneError
from whichone.apps.serving.limits import ServiceLimits
from whichone.apps.serving.remedies import naming_fields
from whichone.apps.serving.service import Service
from whichone.base.errors import WhichoneError
from whichone.grounder import Grounder

_INSTRUCTIONS = (
    "whichone finds the object that a person means in a robot's camera frame; it moves nothing itself. "
    "Call `look`, then `find` with the person's own words. If it asks a question, put that to the person and give "
    "their reply to `answer`. Move only when `plan` is not empty, with poses from `grasps`."
)
_LIMITS = ServiceLimits(protected_s=0)
"""There is one client, so a new scene can displace nobody else's."""


class _StrictServer(MCPServer):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK would ignore a misspelt argument, and so give poses for the wrong frame or gripper."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := arguments.keys() - known):
                raise ToolError(f"{name} has no argument {min(unknown)!r:.40}; it takes {', '.join(known)}")
        return await super().call_tool(name, arguments, context)


def run(load: Callable[[], Grounder], folders: Folders) -> None:
    """Serve until stdin closes. Meanwhile the SDK sends all other output to stderr."""
    server = _StrictServer("whichone", instructions=_INSTRUCTIONS, version=version("whichone"), log_level="WARNING")
    with closing(Service(load, _LIMITS)) as service:
        tools = Tools(service, folders)
        reading: list[Callable[..., CallToolResult]] = [tools.look, tools.ask, tools.grasps]
        for tool in (tools.look, tools.find, tools.answer, tools.ask, tools.grasps, tools.teach):
            description = inspect.getdoc(tool) or ""
            if tool == tools.look:
                description += f"\n\nFiles must lie under: {folders}. A relative path starts at the first of these."
            hints = ToolAnnotations(read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False)
            server.add_tool(_queued(service, tool), description=description, annotations=hints)
        server.run("stdio")


def _queued(service: Service, tool: Callable[..., CallToolResult]) -> Callable[..., Awaitable[CallToolResult]]:
    """Run a tool on the service's thread. The SDK shows the planner the text of no error but a ToolError."""

    @wraps(tool)
    async def in_turn(**arguments: Any) -> CallToolResult:
        try:
            return await service.run(partial(tool, **arguments))
        except UnknownSceneError as error:
            raise ToolError(f"{error}; call look, and use the scene_id that it gives") from None
        except (WhichoneError, OSError) as error:
            raise ToolError(naming_fields(str(error)).replace("`color`", "`path`")) from None

    return in_turn
