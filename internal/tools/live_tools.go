package tools

var (
	metricTools   []Tool
	topologyTools []Tool
)
