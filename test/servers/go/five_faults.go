package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
)

const deleteSchema = `{"type": "object", "required": ["name", "namespace"], "additionalProperties": false, "properties": {
	"name": {"type": "string", "description": "Name"},
	"namespace": {"type": "string", "description": "Namespace"},
	"limit": {"type": "integer", "minimum": 0, "maximum": 500, "default": 20, "description": "Page size"}}}`

type deletion struct {
	name, namespace string
	limit           *int
}

// parseDeletion enforces deleteSchema, so that the only faults are in how the values are used.
func parseDeletion(arguments []byte) (deletion, error) {
	var members object
	if err := json.Unmarshal(arguments, &members); err != nil {
		return deletion{}, err
	}
	name, hasName := members["name"].(string)
	namespace, hasNamespace := members["namespace"].(string)
	parsed, known := deletion{name: name, namespace: namespace}, 2
	if number, ok := members["limit"].(float64); ok && number >= 0 && number <= 500 && number == float64(int(number)) {
		limit := int(number)
		parsed.limit, known = &limit, 3
	}
	if !hasName || !hasNamespace || len(members) != known {
		return deletion{}, errors.New("the arguments break the schema")
	}
	return parsed, nil
}

// The name is not escaped, the namespace is unused, 0 is swallowed, the default is 10, and 100 is a silent limit.
func deleteCarelessly(arguments []byte) error {
	parsed, err := parseDeletion(arguments)
	if err != nil {
		return err
	}
	limit := 10
	if parsed.limit != nil && *parsed.limit != 0 {
		limit = min(*parsed.limit, 100)
	}
	return send(client, "DELETE", fmt.Sprintf("%s/apps/%s?limit=%d", api, parsed.name, limit), nil)
}

func deleteCarefully(arguments []byte) error {
	parsed, err := parseDeletion(arguments)
	if err != nil {
		return err
	}
	limit := 20
	if parsed.limit != nil {
		limit = *parsed.limit
	}
	query := url.Values{"limit": {fmt.Sprint(limit)}, "namespace": {parsed.namespace}}
	return send(client, "DELETE", api+"/apps/"+url.PathEscape(parsed.name)+"?"+query.Encode(), nil)
}
