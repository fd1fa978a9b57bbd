package tools

import "slices"

// modelTools are those whose results a model writes.
var modelTools = []Tool{logGetAnalysis, analyzeData}

func asksModel(tool string) bool {
	return slices.ContainsFunc(modelTools, func(t Tool) bool { return t.Name == tool })
}
