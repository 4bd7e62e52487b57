"""The frozen values that flow between the layers: steps, plans, screens, settings and events."""
