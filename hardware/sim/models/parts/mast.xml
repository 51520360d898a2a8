<!-- A camera that looks over the arm's left shoulder. -->
<mujoco>
  <geom class="trim" type="box" size="0.03 0.22 0.008" pos="0 0.22 0.008"/>
  <geom type="cylinder" size="0.016" fromto="0 0.42 0 0.07 0.45 0.54" material="steel"/>
  <geom class="trim" type="box" size="0.05 0.02 0.025" pos="0.12 0.435 0.525"
        xyaxes="-0.587 -0.810 0.000 0.576 -0.418 0.703" material="teal"/>
  <camera name="head" pos="0.14 0.42 0.5" xyaxes="-0.587 -0.810 0.000 0.576 -0.418 0.703" fovy="62"
          resolution="128 128"/>
</mujoco>
