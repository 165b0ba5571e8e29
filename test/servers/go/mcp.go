package main

import (
	"bufio"
	"encoding/json"
	"os"
)

type object = map[string]any

type tool struct {
	schema string
	run    func(arguments []byte) error
}

// serve is a stdio MCP server on the standard library alone.
func serve(tools map[string]tool) {
	lines, out := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name      string
				Arguments json.RawMessage
			}
		}
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		reply := object{"jsonrpc": "2.0", "id": request.ID}
		switch request.Method {
		case "initialize":
			reply["result"] = object{
				"protocolVersion": "2025-11-25",
				"capabilities":    object{"tools": object{}},
				"serverInfo":      object{"name": "go", "version": "1.0.0"},
			}
		case "tools/list":
			listed := []object{}
			for name, each := range tools {
				listed = append(listed, object{"name": name, "description": "A test tool.", "inputSchema": json.RawMessage(each.schema)})
			}
			reply["result"] = object{"tools": listed}
		case "tools/call":
			reply["result"] = object{"content": []object{}}
			if err := tools[request.Params.Name].run(request.Params.Arguments); err != nil {
				reply["result"] = object{"isError": true, "content": []object{{"type": "text", "text": err.Error()}}}
			}
		default:
			reply["error"] = object{"code": -32601, "message": "Method not found"}
		}
		out.Encode(reply)
	}
}
