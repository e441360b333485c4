<?xml version="1.0" encoding="UTF-8"?>
<state name="Long Sections" showFilter="false"
       description="Critical sections of 10 ms or more, beside the collections that had to wait for them."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAQElEQVR4XmNgGBRApKHnPy6MrhYrQNdEfwMGH0D3Bi6Mrg8O0BXiwuj64ABdIS6Mrm8QAHQnkuxMdM30N4AcAAAnTov/6iMP5QAAAABJRU5ErkJggg==">
  <pageFilter kind="TYPE_MATCHES" typeMatches="nativescope\.(LongSection|DelayedCollection)"/>
  <topic value="nativescope_sections"/>
  <histogram groupBy="place">
    <table sortColumn="MAXduration:timespan">
      <column id="itemhistogram.key" width="560"/>
      <column id="MAXduration:timespan" sortAscending="false" width="180"/>
      <column id="SUMduration:timespan" width="130"/>
      <column id="itemhistogram.count" width="80"/>
    </table>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="duration:timespan" width="100"/>
      <column id="place:text" width="420"/>
      <column id="symbol:text" width="320"/>
      <column id="array:text" width="160"/>
    </listSettings>
    <chartSettings showSpanChart="true" colorBy="symbol:text"/>
  </listAndChart>
</state>
