package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"kerf/internal/config"
)

// A liveFlag keeps what it is given, to be put over the settings each time that they are read.
type liveFlag struct {
	option config.Option
	values []string
}

func (f *liveFlag) String() string { return "" }

func (f *liveFlag) Type() string {
	if f.option.Switch {
		return "bool"
	}
	return "string"
}

func (f *liveFlag) Set(value string) error {
	if !f.option.List {
		f.values = nil
	}
	f.values = append(f.values, value)
	return nil
}

// liveFlags gives cmd the flags that name live sources. readSettings applies them.
func (a *app) liveFlags(cmd *cobra.Command) *cobra.Command {
	if a.live == nil {
		a.live = map[string]*liveFlag{}
	}
	for _, option := range new(config.Live).Options() {
		if option.Secret {
			continue
		}
		if a.live[option.Name] == nil {
			a.live[option.Name] = &liveFlag{option: option}
		}
		if flag := cmd.Flags().VarPF(a.live[option.Name], option.Name, "", option.Usage); option.Switch {
			flag.NoOptDefVal = "true"
		}
	}
	return cmd
}

// namesSource reports whether any of those flags was given.
func (a *app) namesSource() bool {
	for _, flag := range a.live {
		if len(flag.values) > 0 {
			return true
		}
	}
	return false
}

func (a *app) applyLiveFlags(settings *config.Live) error {
	for _, option := range settings.Options() {
		if a.live[option.Name] == nil {
			continue
		}
		for _, value := range a.live[option.Name].values {
			if err := option.Set(value); err != nil {
				return fmt.Errorf("--%s %w", option.Name, err)
			}
		}
	}
	return nil
}
