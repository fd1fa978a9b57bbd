package tools

import (
	"context"

	"kerf/internal/inventory"
)

var inventoryTools = []Tool{getDisk}

// inventory returns what a case says of its hosts, disks and pods. The caller may change it.
func (c *call) inventory(ctx context.Context, open openCase) (*inventory.Inventory, error) {
	return inventory.Read(ctx, open.Generation)
}
