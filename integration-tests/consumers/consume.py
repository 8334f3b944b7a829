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


def otlp(path):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
    from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

    def attributes(owner):
        return {it.key: getattr(it.value, it.value.WhichOneof("value")) for it in owner.attributes}

    with open(path, "rb") as file:
        request = ExportTraceServiceRequest.FromString(file.read())
    size = request.ByteSize()
    request.DiscardUnknownFields()
    assert request.ByteSize() == size, "a field is not one of OpenTelemetry's"
    return [
        {
            **attributes(batch.resource),
            **attributes(span),
            "trace": span.trace_id.hex(),
            "span": span.span_id.hex(),
            "parent": span.parent_span_id.hex() or None,
            "name": span.name,
            "kind": Span.SpanKind.Name(span.kind),
            "duration_ns": span.end_time_unix_nano - span.start_time_unix_nano,
            "status": Status.StatusCode.Name(span.status.code),
            "events": {event.name: attributes(event) for event in span.events},
        }
        for batch in request.resource_spans
        for scope in batch.scope_spans
        for span in scope.spans
    ]


def svg(path):
    return [title.text for title in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}title")]


def mcp(calltape, tape, calls, mode):
    from mcp import Client, StdioServerParameters

    async def converse():
        async with Client(StdioServerParameters(command=calltape, args=["mcp", tape]), mode=mode) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            results = [await client.call_tool(name, arguments) for name, arguments in json.loads(calls)]
            answers = [{"text": it.content[0].text, "error": it.is_error} for it in results]
            return {"version": client.protocol_version, "tools": tools, "answers": answers}

    return asyncio.run(converse())


if __name__ == "__main__":
    consumer = {"perfetto": perfetto, "parquet": parquet, "otlp": otlp, "svg": svg, "mcp": mcp}[sys.argv[1]]
    json.dump(consumer(*sys.argv[2:]), sys.stdout)
