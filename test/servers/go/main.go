// A compiled server, which argproof can see only from the network. Its argument chooses the tools.
package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"time"
)

var api = cmp.Or(os.Getenv("API_URL"), "https://api.example.invalid")
var client = &http.Client{}

func send(client *http.Client, method, address string, answer any) error {
	request, err := http.NewRequest(method, address, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode >= 400 {
		return fmt.Errorf("the API answered %d", response.StatusCode)
	}
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(body, answer)
}

// withText makes a tool whose one argument is handed to run as a query string.
func withText(run func(query string) error) tool {
	schema := `{"type": "object", "required": ["text"], "properties": {"text": {"type": "string", "description": "Text"}}}`
	return tool{schema, func(arguments []byte) error {
		var parsed struct{ Text *string }
		if err := json.Unmarshal(arguments, &parsed); err != nil || parsed.Text == nil {
			return fmt.Errorf("text must be a string")
		}
		return run("?text=" + url.QueryEscape(*parsed.Text))
	}}
}

func get(client *http.Client, address string) tool {
	return withText(func(query string) error { return send(client, "GET", address+query, nil) })
}

func askDatabase(address string) error {
	connection, err := net.Dial("tcp", address)
	if err != nil {
		return fmt.Errorf("no database connection")
	}
	defer connection.Close()
	connection.Write([]byte("\x00login-credential"))
	_, err = connection.Read(make([]byte, 1))
	return err
}

func clients() map[string]tool {
	onlyHTTP2 := &http.Transport{Protocols: &http.Protocols{}}
	onlyHTTP2.Protocols.SetHTTP2(true)
	ownRoots := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: x509.NewCertPool()}}
	return map[string]tool{
		"https":     get(client, "https://api.example.invalid/https"),
		"http2":     get(&http.Client{Transport: onlyHTTP2}, "https://api.example.invalid/http2"),
		"named":     get(client, api+"/named"),
		"built_in":  get(client, "http://localhost:7311/built-in"),
		"own_roots": get(&http.Client{Transport: ownRoots}, "https://pinned.example.invalid/"),
		"database":  withText(func(string) error { return askDatabase("db.example.invalid:5432") }),
		"needs_list": withText(func(query string) error {
			if err := send(client, "GET", api+"/projects", &[]object{}); err != nil {
				return err
			}
			return send(client, "POST", api+"/projects"+query, nil)
		}),
		"afterwards": withText(func(query string) error {
			time.AfterFunc(time.Millisecond, func() { send(client, "POST", api+"/afterwards"+query, nil) })
			return nil
		}),
		"privileges": withText(func(string) error {
			status, _ := os.ReadFile("/proc/self/status")
			_, err := net.Listen("tcp", "127.0.0.1:81")
			return fmt.Errorf("%s; %v", regexp.MustCompile(`CapPrm:\s*\w+`).Find(status), err)
		}),
	}
}

func main() {
	var err error
	tools := map[string]tool{"search": get(client, api+"/search")}
	switch os.Args[1] {
	case "careless":
		tools = map[string]tool{"delete": {deleteSchema, deleteCarelessly}}
	case "careful":
		tools = map[string]tool{"delete": {deleteSchema, deleteCarefully}}
	case "clients":
		tools = clients()
	case "needs-api":
		err = send(client, "GET", api+"/regions", &[]string{})
	case "needs-database":
		err = askDatabase(os.Getenv("DATABASE"))
	}
	if err != nil {
		log.Fatal(err)
	}
	serve(tools)
}
