<!-- The drives of the arms that have the parallel gripper. -->
<mujoco>
  <include file="parts/defaults.xml"/>

  <!-- The fingers' joints read zero when open, and the tendon's length is the travel of one. -->
  <tendon>
    <fixed name="fingers">
      <joint joint="left_finger" coef="0.5"/>
      <joint joint="right_finger" coef="0.5"/>
    </fixed>
  </tendon>
  <equality>
    <joint joint1="left_finger" joint2="right_finger" solref="0.01 1" solimp="0.98 0.999 0.001"/>
  </equality>
  <actuator>
    <position name="gripper" tendon="fingers" kp="3000" kv="60" ctrlrange="-0.045 0"
              forcerange="-30 30"/>
    <position class="large" joint="shoulder_pan"/>
    <position class="large" joint="shoulder_lift"/>
    <position class="large" joint="elbow"/>
    <position class="small" joint="wrist_pitch"/>
    <position class="small" joint="wrist_yaw"/>
    <position class="small" joint="wrist_roll"/>
  </actuator>
</mujoco>
