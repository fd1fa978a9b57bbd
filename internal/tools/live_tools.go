package tools

var topologyTools []Tool
