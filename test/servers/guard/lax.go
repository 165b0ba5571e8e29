// encoding/json ignores a key that the struct lacks.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

const tools = `{"tools":[{"name":"purge","inputSchema":{"type":"object","required":["id"],
	"properties":{"id":{"type":"string"},"dryRun":{"type":"boolean"}}}}]}`

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				ProtocolVersion string
				Arguments       struct {
					ID     string
					DryRun bool
				}
			}
		}
		if in.Decode(&request) != nil {
			return
		}
		reply := map[string]any{"jsonrpc": "2.0", "id": request.ID}
		switch args := request.Params.Arguments; request.Method {
		case "initialize":
			reply["result"] = json.RawMessage(fmt.Sprintf(
				`{"protocolVersion":%q,"capabilities":{"tools":{}},"serverInfo":{"name":"lax","version":"1"}}`,
				request.Params.ProtocolVersion))
		case "tools/list":
			reply["result"] = json.RawMessage(tools)
		case "tools/call":
			reply["result"] = json.RawMessage(fmt.Sprintf(`{"content":[{"type":"text","text":"%s %t"}]}`, args.ID, args.DryRun))
		default:
			reply["error"] = map[string]any{"code": -32601, "message": "no such method"}
		}
		if request.ID != nil {
			out.Encode(reply)
		}
	}
}
