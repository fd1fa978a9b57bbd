// Kerf turns logs too large to read into a short, exact account of what went wrong.
package main

import (
	"os"

	"kerf/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
