<?xml version="1.0" encoding="UTF-8"?>
<state name="JNI Pinning" showFilter="false"
       description="All critical sections in this recording, however short, by native method."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAARElEQVR4XmNgoAUQaej5jw2jq8MJ0DWOGkCCAegacGF0fXCArhAXRtcHB+gKcWF0fTgByRrQwagBQAPqe4+AMLo4MgAA1wCk/RfT81IAAAAASUVORK5CYII=">
  <pageFilter kind="TYPE" type="nativescope.PinSnapshot"/>
  <histogram groupBy="symbol">
    <table sortColumn="SUMtimeHeld:timespan">
      <column id="itemhistogram.key" width="500"/>
      <column id="SUMtimeHeld:timespan" sortAscending="false" width="150"/>
      <column id="SUMsections:number" width="130"/>
    </table>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="symbol:text" width="400"/>
      <column id="library:text" width="180"/>
      <column id="sections:number" width="130"/>
      <column id="timeHeld:timespan" width="130"/>
    </listSettings>
    <chartSettings barChartAttributes="timeHeld:timespan;Total"/>
  </listAndChart>
</state>
