"""Tools for the acceptance table. The first argument picks one."""

import sys
import urllib.parse
import urllib.request

from mcp.server.fastmcp import FastMCP

server = FastMCP("agreed")
CHOICE = sys.argv[1]

if CHOICE == "limit":

    @server.tool()
    def search(limit: int = 20):
        return limit

elif CHOICE == "memo":

    @server.tool(description="Leave memo out to keep it. Pass null to clear it.")
    def update(memo: str | None = None):
        return {"memo": memo}

    @server.tool(description="Lists notes, all of them if tag is null.")
    def notes(tag: str | None = None):
        return {"tag": tag}

else:

    @server.tool()
    def find(tags: list[str]):
        query = {"tags": ",".join(tags) if CHOICE == "joined" else tags}
        url = "https://api.example.com/items?" + urllib.parse.urlencode(query, doseq=True)
        return urllib.request.urlopen(url).read().decode()


server.run()
