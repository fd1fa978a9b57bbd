package watch

import (
	"context"

	"kerf/internal/config"
	"kerf/internal/live"
	"kerf/internal/live/fleet"
)

// fleetSources are the configured ones.
type fleetSources struct{ *fleet.Fleet }

func openFleet(settings config.Settings) (Sources, error) {
	opened, err := fleet.Open(settings.Live)
	return fleetSources{opened}, err
}

func (f fleetSources) Services(ctx context.Context, trail *live.Trail, window live.Window) (names []string) {
	for _, service := range f.Fleet.Services(ctx, trail, window) {
		names = append(names, service.Name)
	}
	return names
}

func (f fleetSources) Topology(ctx context.Context, trail *live.Trail) Topology {
	return f.Graph(ctx, trail)
}

func (f fleetSources) LogsAnswer(ctx context.Context, service string, window live.Window) bool {
	for _, source := range f.Logs {
		if !fleet.Ask(ctx, new(live.Trail), source, func(ctx context.Context, trail *live.Trail) error {
			_, err := source.Lines(ctx, trail, live.LineQuery{Service: service, Window: window, Limit: 1})
			return err
		}) {
			return false
		}
	}
	return true
}
