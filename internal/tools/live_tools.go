package tools

var (
	metricTools   []Tool
	liveLogTools  []Tool
	topologyTools []Tool
)
