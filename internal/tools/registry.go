package tools

import (
	"fmt"
	"slices"
	"strings"
)

// All lists the tools in the order in which a client sees them.
func All() []Tool {
	return slices.Concat([]Tool{logIngest, logGetLines, logListSessions}, modelTools, []Tool{
		corpusOverview, searchLogs, nearbyEvents, countBy, trend, episodes, recurringPatterns,
		concentrationAnomalies, latencySummary, teamOwnership, rankPriorities, compareLogs,
	}, evidenceTools, answerTools, findingTools, inventoryTools, knowledgeTools, metricTools, liveLogTools, topologyTools)
}

// unlisted tools are for Kerf's own faces.
func unlisted() []Tool {
	return []Tool{caseDigest, caseReport, timeline, detectFile, listIncidents, getIncident, browseEntries}
}

// Named returns the tool of that name.
func Named(name string) (Tool, error) {
	for _, tool := range unlisted() {
		if name == tool.Name {
			return tool, nil
		}
	}
	all := All()
	if i := slices.IndexFunc(all, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return all[i], nil
	}
	names := make([]string, len(all))
	for i, tool := range all {
		names[i] = tool.Name
	}
	return Tool{}, fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
}
