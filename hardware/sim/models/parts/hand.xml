<!-- A three-axis wrist and a parallel gripper that opens 90 mm, with a wide-angle camera. -->
<mujoco>
  <joint name="wrist_pitch" class="small" range="-2.3 2.3"/>
  <geom type="cylinder" size="0.036 0.04" zaxis="0 1 0" mass="0.7" material="graphite"/>
  <body name="wrist" gravcomp="1">
    <joint name="wrist_yaw" class="small" axis="1 0 0" range="-1.7 1.7"/>
    <geom type="cylinder" size="0.027" fromto="0 0 0.045 0 0 0.08" mass="0.5" material="steel"/>
    <body name="hand" pos="0 0 0.08" gravcomp="1">
      <joint name="wrist_roll" class="small" axis="0 0 1" range="-3.1 3.1"/>
      <geom type="box" size="0.02 0.056 0.018" pos="0 0 0.018" mass="0.6"/>
      <geom class="trim" type="box" size="0.028 0.014 0.008" pos="-0.045 0 0.004" material="teal"/>
      <camera name="wrist" pos="-0.065 0 0.016" xyaxes="0 -1 0 -0.978 0 0.208" fovy="100"
              resolution="96 96"/>
      <site name="tool" pos="0 0 0.116" size="0.003" group="5"/>
      <body name="left_finger" pos="0 0.049 0.082" gravcomp="1">
        <joint name="left_finger" class="finger" axis="0 1 0"/>
        <geom class="finger"/>
      </body>
      <body name="right_finger" pos="0 -0.049 0.082" gravcomp="1">
        <joint name="right_finger" class="finger" axis="0 -1 0"/>
        <geom class="finger"/>
      </body>
    </body>
  </body>
</mujoco>
