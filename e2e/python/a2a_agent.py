"""An agent on the official A2A SDK. It prints its address, and then a line for each task that is cancelled."""

import asyncio
import socket

import uvicorn
from a2a.helpers import new_data_part, new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.applications import Starlette


class Translator(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        text = context.get_user_input()
        if text == "greet":
            return await event_queue.enqueue_event(new_text_message("Hei"))
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        if text == "ask":
            return await task.requires_input(task.new_agent_message([new_text_part("Which language?")]))
        if text == "reject":
            return await task.reject(task.new_agent_message([new_text_part("Not today.")]))
        await task.start_work()
        if text == "data":
            await task.add_artifact([new_data_part({"words": 2})])
            return await task.complete()
        await task.add_artifact([new_text_part("Translated: ")], artifact_id="out", append=False)
        if text == "hang":
            await asyncio.Event().wait()
        await task.add_artifact([new_text_part(text)], artifact_id="out", append=True, last_chunk=True)
        await task.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        print("cancelled", flush=True)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def card_for(url: str, binding: str) -> AgentCard:
    return AgentCard(
        name="Translator",
        description="Translates text.",
        version="1",
        supported_interfaces=[AgentInterface(url=url, protocol_binding=binding, protocol_version="1.0")],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="translate", name="Translate", description="Into Norwegian.", tags=["text"])],
    )


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    base = f"http://127.0.0.1:{listener.getsockname()[1]}"
    card = card_for(f"{base}/rpc", "JSONRPC")
    handler = DefaultRequestHandler(agent_executor=Translator(), task_store=InMemoryTaskStore(), agent_card=card)
    routes = [
        *create_agent_card_routes(card),
        *create_agent_card_routes(card_for(f"{base}/rest", "HTTP+JSON"), card_url="/rest-card.json"),
        *create_jsonrpc_routes(handler, "/rpc"),
        *create_rest_routes(handler, path_prefix="/rest"),
    ]
    print(base, flush=True)
    config = uvicorn.Config(Starlette(routes=routes), log_level="error", timeout_graceful_shutdown=0)
    uvicorn.Server(config).run([listener])


main()
