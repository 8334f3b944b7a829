"""Reads one of Calltape's exports with the tool that it is meant for, and prints what that found as JSON."""

import asyncio
import json
import sys
from xml.etree import ElementTree


def perfetto(path):
    from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

    trace = Trace()
    with open(path, "rb") as file:
        trace.ParseFromString(file.read())
    tracks, names, stacks, slices = {}, {}, {}, []
    for packet in trace.packet:
        if packet.HasField("track_descriptor"):
            tracks[packet.track_descriptor.uuid] = packet.track_descriptor.name
        names.update((name.iid, name.name) for name in packet.interned_data.event_names)
        event = packet.track_event
        stack = stacks.setdefault(event.track_uuid, [])
        if event.type == TrackEvent.TYPE_SLICE_BEGIN:
            found = {note.name: note.string_value for note in event.debug_annotations}
            found["name"] = event.name or names[event.name_iid]
            found["thread"] = tracks[event.track_uuid]
            found["parent"] = stack[-1][0]["id"] if stack else None
            slices.append(found)
            stack.append((found, packet.timestamp))
        elif event.type == TrackEvent.TYPE_SLICE_END:
            found, start_ns = stack.pop()
            found["duration_ns"] = packet.timestamp - start_ns
    return slices


def parquet(path):
    import duckdb

    table = duckdb.sql(
        "select * exclude (started), epoch_us(started) as started_us from read_parquet($1)", params=[path]
    )
    return [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]


def svg(path):
    return [title.text for title in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}title")]


def mcp(calltape, tape, calls):
    from mcp import Client, StdioServerParameters

    async def converse():
        async with Client(StdioServerParameters(command=calltape, args=["mcp", tape])) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            results = [await client.call_tool(name, arguments) for name, arguments in json.loads(calls)]
            return {"tools": tools, "answers": [{"text": it.content[0].text, "error": it.is_error} for it in results]}

    return asyncio.run(converse())


if __name__ == "__main__":
    consumer = {"perfetto": perfetto, "parquet": parquet, "svg": svg, "mcp": mcp}[sys.argv[1]]
    json.dump(consumer(*sys.argv[2:]), sys.stdout)
