package main

import (
	"fmt"
	"strconv"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

type board = *dashboard.DashboardBuilder //nolint:staticcheck // older Grafanas cannot read the newer schema

var source = common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}

// A shade is a label's value and the colour that it has in every panel.
type shade struct{ name, color string }

func newBoard(title string, variables ...*dashboard.QueryVariableBuilder) board {
	tags := []string{"kubevitals"}
	b := dashboard.NewDashboardBuilder("kubevitals / " + title) //nolint:staticcheck // older Grafanas cannot read the newer schema
	b.Tags(tags).Time("now-6h", "now").Refresh("1m").Tooltip(dashboard.DashboardCursorSyncCrosshair).
		Link(dashboard.NewDashboardLinkBuilder("kubevitals").Type(dashboard.DashboardLinkTypeDashboards).Tags(tags).KeepTime(true)).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("data source").Type("prometheus"))
	for _, v := range variables {
		b.WithVariable(v)
	}
	return b
}

// oneOf is a variable that holds one value of a label.
func oneOf(label, series string) *dashboard.QueryVariableBuilder {
	query := fmt.Sprintf("label_values(%s, %s)", series, label)
	return dashboard.NewQueryVariableBuilder(label).Datasource(source).Query(dashboard.StringOrMap{String: &query}).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Sort(dashboard.VariableSortAlphabeticalAsc)
}

// anyOf is a variable that holds several. "All" also matches a series without
// the label, such as that of a cluster-scoped object.
func anyOf(label, series string) *dashboard.QueryVariableBuilder {
	all := dashboard.VariableOption{
		Text: dashboard.StringOrArrayOfString{String: new("All")}, Value: dashboard.StringOrArrayOfString{String: new("$__all")},
	}
	return oneOf(label, series).Multi(true).IncludeAll(true).AllValue(".*").Current(all)
}

func query(expr string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().Datasource(source).RefId("A").Expr(expr)
}

func fixed(color string) *dashboard.FieldColorBuilder {
	return dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor(color)
}

// count shows a number, in a colour once it is above zero.
func count(title, color, expr string) *stat.PanelBuilder {
	return stat.NewPanelBuilder().Title(title).Datasource(source).Span(4).Height(4).WithTarget(query(expr).Instant()).
		GraphMode(common.BigValueGraphModeNone).ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		Thresholds(dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).
			Steps([]dashboard.Threshold{{Color: "text"}, {Value: new(1.0), Color: color}}))
}

func graph(title, unit, legend, expr string) *timeseries.PanelBuilder {
	return timeseries.NewPanelBuilder().Title(title).Datasource(source).Span(12).Height(8).Unit(unit).Min(0).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)).
		WithTarget(query(expr).Range().LegendFormat(legend))
}

// stack shows counts by one label.
func stack(title, label string, shades []shade, expr string) *timeseries.PanelBuilder {
	p := graph(title, "short", "{{"+label+"}}", expr).Decimals(0).FillOpacity(60).LineInterpolation(common.LineInterpolationStepAfter).
		Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal))
	for _, s := range shades {
		p.OverrideByName(s.name, []dashboard.DynamicConfigValue{{Id: "color", Value: map[string]string{"mode": "fixed", "fixedColor": s.color}}})
	}
	return p
}

// timeline has a row for each series, and shows the value i as shades[i].
func timeline(title, legend string, shades []shade, expr string) *statetimeline.PanelBuilder {
	names := map[string]dashboard.ValueMappingResult{}
	for i, s := range shades {
		names[strconv.Itoa(i)] = dashboard.ValueMappingResult{Text: &s.name, Color: &s.color}
	}
	return statetimeline.NewPanelBuilder().Title(title).Datasource(source).Span(24).Height(6).MergeValues(true).FillOpacity(80).
		ColorScheme(fixed("text")).Legend(common.NewVizLegendOptionsBuilder().ShowLegend(false)).
		Mappings([]dashboard.ValueMapping{{ValueMap: &dashboard.ValueMap{Type: dashboard.MappingTypeValueToText, Options: names}}}).
		WithTarget(query(expr).Range().LegendFormat(legend))
}

// list has a row for each series, with the labels as columns in the given order.
// The value is the last column, if it is given a name.
func list(title, expr, value string, columns ...string) *table.PanelBuilder {
	order := map[string]int{"Value": len(columns)}
	for i, column := range columns {
		order[column] = i
	}
	return table.NewPanelBuilder().Title(title).Datasource(source).Span(24).Height(9).Filterable(true).
		WithTarget(query(expr).Instant().Format(prometheus.PromQueryFormatTable)).
		WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: map[string]any{
			"excludeByName": map[string]bool{"Time": true, "Value": value == ""},
			"renameByName":  map[string]string{"Value": value},
			"indexByName":   order,
		}})
}

// toOwner links a row to the dashboard of its owner.
func toOwner() []dashboard.DynamicConfigValue {
	url := "/d/kubevitals-owner?${datasource:queryparam}&${__url_time_range}"
	for _, label := range []string{"cluster", "namespace", "group", "kind", "name"} {
		url += fmt.Sprintf("&var-%s=${__data.fields.%[1]s:percentencode}", label)
	}
	return []dashboard.DynamicConfigValue{{Id: "links", Value: []map[string]string{{"title": "Show this owner", "url": url}}}}
}

func with(b board, panels ...cog.Builder[dashboard.Panel]) board {
	for _, p := range panels {
		b.WithPanel(p)
	}
	return b
}
