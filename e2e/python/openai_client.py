"""Asks a hosted team through OpenAI's own client, and prints what it got as JSON."""

import json
import sys

import openai
from pydantic import BaseModel


class Count(BaseModel):
    n: int


client = openai.OpenAI(base_url=f"{sys.argv[1]}/v1", api_key=sys.argv[2])
model = client.models.list().data[0].id


def user(text):
    return {"role": "user", "content": text}


def failure(call):
    try:
        call()
    except openai.APIStatusError as error:
        return [type(error).__name__, error.code]


earlier = [user("I am Ada."), {"role": "assistant", "content": "Hello."}]
whole = client.chat.completions.create(model=model, messages=[*earlier, user("Who am I?")])
chunks = list(
    client.chat.completions.create(
        model=model, messages=[user("Go on")], stream=True, stream_options={"include_usage": True}
    )
)
parsed = client.chat.completions.parse(model=model, messages=[user("Count")], response_format=Count)

print(
    json.dumps(
        {
            "whole": [whole.choices[0].message.content, whole.usage.completion_tokens],
            "streamed": [
                "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices),
                chunks[-1].usage.completion_tokens,
            ],
            "parsed": parsed.choices[0].message.parsed.n,
            "failures": [
                failure(lambda: client.with_options(api_key="wrong").models.list()),
                failure(lambda: client.chat.completions.create(model="gpt", messages=[user("Hi")])),
                failure(lambda: client.chat.completions.create(model=model, messages=[user("Break")])),
            ],
        }
    )
)
