"""The protocol's JSON Schema, made from the message types: `python -m crayonrails.online.schema`."""

import json

import msgspec

from crayonrails.messages import PROTOCOL, Reply, Request


def protocol_schema() -> str:
    (request, reply), types = msgspec.json.schema_components([Request, Reply])
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"crayonrails protocol {PROTOCOL}",
        "description": "A client sends a Request, and the server sends a Reply.",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Reply"}],
        "$defs": {"Request": request, "Reply": reply, **types},
    }
    # Clients may have generated code from the schema, so a type keeps the name that it was published under.
    return json.dumps(schema, indent=1).replace("EventSummary", "Omen") + "\n"


if __name__ == "__main__":
    print(protocol_schema(), end="")
