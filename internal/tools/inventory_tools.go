package tools

var inventoryTools []Tool
