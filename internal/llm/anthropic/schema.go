package anthropic

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// makeAcceptable rewrites a reply's schema as the API demands: objects are closed, and a keyword
// that it refuses, such as maxItems, becomes advice in the description.
func makeAcceptable(node any) {
	schema, ok := node.(map[string]any)
	if !ok {
		return
	}
	advice, _ := schema["description"].(string)
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		value := schema[keyword]
		switch keyword {
		case "type", "title", "description", "enum", "const", "required", "additionalProperties", "pattern":
		case "items":
			makeAcceptable(value)
		case "properties":
			properties, _ := value.(map[string]any)
			for _, property := range properties {
				makeAcceptable(property)
			}
		case "anyOf", "allOf":
			choices, _ := value.([]any)
			for _, choice := range choices {
				makeAcceptable(choice)
			}
		default:
			if keyword != "minItems" || (value != 0.0 && value != 1.0) {
				advice += fmt.Sprintf(" (%s: %v)", keyword, value)
				delete(schema, keyword)
			}
		}
	}
	if advice != "" {
		schema["description"] = strings.TrimSpace(advice)
	}
	if schema["type"] == "object" {
		schema["additionalProperties"] = false
	}
}
